//! Coverage, fault localisation, test generation, mutation and repair for workbooks.
