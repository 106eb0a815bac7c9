//! What compiled code calls, and how a host calls it.
