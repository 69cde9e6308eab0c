"""Other programs that Schemaloom runs: git, and the languages' toolchains."""
