"""Text to one tree. Nothing is evaluated, and where the meaning is open, the reader is asked.

`reading` runs the stages, in this order:

1. `source` sets the reasons aside, and `spellings` asks about what would be misread.
   `lexing` then has `plain` and `latex` turn the characters into the `surface` tree.
2. `prose` finds the English phrases, and `remarks` reads them with the `vocabulary`;
   `unchecked` asks about those that may claim something.
   `rows` cuts the rest into `formulas`, and sets the `conditions` aside.
   `points` notes a condition that may be meant for one step only.
3. `words`, `superscripts` and `roles` decide from its `uses` what each name is.
4. `grammar`, with `calls` and `operators`, builds the `tree`; `where` sorts the assumptions.
5. `definitions`, `quantities` and `ranges` resolve what depends on the whole `draft`.
6. `claims` decides what each of the `statements` asserts, which gives a `problem`.
   `misreadings` notes what else they may mean.
7. `ambiguity`, `undeclared`, `substitution` and `shapes` ask about what could be misread.
"""
