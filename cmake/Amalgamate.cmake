# cmake -DSOURCES=FILES -DFOLDERS=FOLDERS -DOUTPUT=FOLDER -P Amalgamate.cmake
# Joins the library into prejni.h and prejni.c. FOLDERS is where includes are found.
cmake_minimum_required(VERSION 3.21)

# Sets `result` to the file's text, with each of the project's headers in place of its first
# include. So a header that is included under an #if must be needed nowhere else.
function(expand file result)
  file(READ ${file} rest)
  set(text "")
  while(rest MATCHES "(^|\n)(#include (<prejni/[^>]+>|\"[^\"]+\")[^\n]*\n)")
    set(line "${CMAKE_MATCH_2}")
    string(REGEX REPLACE "[<>\"]" "" name "${CMAKE_MATCH_3}")
    string(FIND "\n${rest}" "\n${line}" start)
    string(SUBSTRING "${rest}" 0 ${start} before)
    string(LENGTH "${before}${line}" end)
    string(SUBSTRING "${rest}" ${end} -1 rest)
    expand_once(${name} included)
    string(APPEND text "${before}${included}")
  endwhile()
  set(${result} "${text}${rest}" PARENT_SCOPE)
endfunction()

function(expand_once name result)
  set(${result} "" PARENT_SCOPE)
  get_property(is_included GLOBAL PROPERTY has:${name} SET)
  if(is_included)
    return()
  endif()
  set_property(GLOBAL PROPERTY has:${name} ON)
  foreach(folder IN LISTS FOLDERS)
    if(EXISTS ${folder}/${name})
      expand(${folder}/${name} text)
      set(${result} "${text}" PARENT_SCOPE)
      return()
    endif()
  endforeach()
  message(FATAL_ERROR "${name} is in none of these: ${FOLDERS}")
endfunction()

set(notice "/* Generated from prejni's sources: change those, not this file. */\n")

expand_once(prejni/prejni.h header)

# The system's files come last, because <windows.h> defines many plain words.
set(of_system ${SOURCES})
list(FILTER of_system INCLUDE REGEX "/os/[^/]+$")
list(REMOVE_ITEM SOURCES ${of_system})

set(body "")
foreach(file IN LISTS SOURCES of_system)
  expand(${file} text)
  string(REGEX MATCH "[^/]+/[^/]+$" name ${file})
  string(APPEND body "\n/* ======== ${name} ======== */\n\n${text}")
  # A source's macros end with it.
  file(READ ${file} own)
  string(REGEX MATCHALL "\n#define [A-Za-z0-9_]+" macros "${own}")
  list(REMOVE_DUPLICATES macros)
  list(TRANSFORM macros REPLACE "\n#define (.+)" "#undef \\1\n")
  string(APPEND body ${macros})
endforeach()
string(REGEX REPLACE "\n((#include <[^\n]+\n)+)" "\nPJ_END_HIDDEN\n\\1PJ_BEGIN_HIDDEN\n" body "${body}")
string(REGEX REPLACE "\n\n\n+" "\n\n" body "${body}")
string(REGEX REPLACE "\n\n\n+" "\n\n" header "${header}")

file(WRITE ${OUTPUT}/prejni.h "${notice}${header}")
file(WRITE ${OUTPUT}/prejni.c "${notice}" [[
#ifndef _GNU_SOURCE
#define _GNU_SOURCE 1
#endif
#define PREJNI_BUILDING_STATIC
#include "prejni.h"

/* Joining puts each source's names, and the inline functions that none uses, in one scope. */
#pragma GCC diagnostic ignored "-Wshadow"
#pragma GCC diagnostic ignored "-Wunused-function"

/* A binding exports nothing of this file, so that copies in one process keep apart. */
#ifdef _WIN32
#define PJ_BEGIN_HIDDEN
#define PJ_END_HIDDEN
#else
#define PJ_BEGIN_HIDDEN _Pragma("GCC visibility push(hidden)")
#define PJ_END_HIDDEN _Pragma("GCC visibility pop")
#endif

PJ_BEGIN_HIDDEN
]] "${body}\nPJ_END_HIDDEN\n")
