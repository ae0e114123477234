"""Code that the coercion formats share: mixed content, and CompLink markup."""
