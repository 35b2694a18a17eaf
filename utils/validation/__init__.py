"""The sets of inputs on which compare_validator.py compares dxval with dxv."""
