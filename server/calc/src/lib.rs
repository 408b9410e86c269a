//! The evaluator of Crossfoot: recalculation, what-ifs and traces.
