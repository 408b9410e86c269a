#![cfg(test)]

mod binary;
mod lines;
mod package;
mod reading;
mod tables;
mod writing;
