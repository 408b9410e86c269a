#![cfg(test)]

mod package;
mod reading;
mod writing;
