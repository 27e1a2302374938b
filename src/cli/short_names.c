#include "cli/short_names.h"

#include "cli/fail.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *text;
    /* NULL for a name that is only kept from others. */
    pj_c_name *claimant;
} claim;

typedef struct {
    claim *items;
    size_t count;
} claims;

static void add_claim(claims *all, const char *text, pj_c_name *claimant) {
    all->items = pj_grow(all->items, all->count, sizeof *all->items);
    all->items[all->count++] = (claim){text, claimant};
}

static int by_text(const void *left, const void *right) {
    return strcmp(((const claim *)left)->text, ((const claim *)right)->text);
}

/* Grants each claim that stands alone. All of them then bar later ones. */
static void grant(claims *all) {
    if (all->count > 1) {
        qsort(all->items, all->count, sizeof *all->items, by_text);
    }
    for (size_t i = 0; i < all->count; i++) {
        claim *next = &all->items[i];
        if (next->claimant != NULL && (i == 0 || by_text(next - 1, next) != 0) &&
            (i + 1 == all->count || by_text(next, next + 1) != 0)) {
            next->claimant->chosen = next->text;
        }
        next->claimant = NULL;
    }
}

void pj_name_space_add(pj_name_space *space, pj_c_name *name) {
    space->names = (pj_c_name **)pj_grow((void *)space->names, space->count, sizeof(pj_c_name *));
    space->names[space->count++] = name;
}

void pj_name_space_choose(pj_name_space *space) {
    claims all = {0};
    for (size_t i = 0; i < space->count; i++) {
        space->names[i]->chosen = space->names[i]->longest;
        add_claim(&all, space->names[i]->longest, NULL);
    }
    for (size_t choice = 0; choice < PJ_SHORT_CHOICES; choice++) {
        for (size_t i = 0; i < space->count; i++) {
            pj_c_name *name = space->names[i];
            if (name->chosen == name->longest && name->choices[choice] != NULL) {
                add_claim(&all, name->choices[choice], name);
            }
        }
        grant(&all);
    }
    free(all.items);
    free((void *)space->names);
    *space = (pj_name_space){0};
}
