//! Tests of the stages that touch no file.
