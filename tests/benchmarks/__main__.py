"""`python -m benchmarks [SECTION]...`, from the `tests` folder."""

from benchmarks.sections import main

if __name__ == "__main__":
    main()
