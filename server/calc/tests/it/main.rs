mod evaluator;
mod incremental;
