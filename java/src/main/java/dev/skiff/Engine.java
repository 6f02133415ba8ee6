package dev.skiff;

/** How a run orders its ops. Both give the same results, to the bit. */
public enum Engine {
  // The order is that of skiff::Engine.

  /** One op at a time, each on all the threads that it can use. This is the default. */
  SEQUENTIAL,
  /** Independent branches of the graph at the same time. It suits wide graphs of small ops. */
  PARALLEL
}
