//! The `mg` dialect.
