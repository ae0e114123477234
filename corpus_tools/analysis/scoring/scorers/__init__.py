"""The scorers of `score`. Each module defines a `Scorer`, which `scoring.evaluator.SCORERS` lists."""
