"""Inter-annotator agreement: coefficients, intervals and diagnostics. `docs/agreement.md` has the methods."""
