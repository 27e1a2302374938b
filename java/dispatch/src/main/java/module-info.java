/** Callbacks from native threads, for bindings that link libprejni. */
module org.prejni.dispatch {
  requires static org.jspecify;

  exports org.prejni.dispatch;
}
