//! Every integration test, in one binary: a module for each area, and a test for each program file.

mod api;
mod c_interface;
mod command;
mod conversion;
mod differential;
mod doctor;
mod file_tests;
mod front;
mod large_programs;
mod manual;
mod numerics;
mod oracle;
mod properties;
mod support;

include!(concat!(env!("OUT_DIR"), "/file_tests.rs"));
