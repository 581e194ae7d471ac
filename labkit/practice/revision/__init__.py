"""Quizzes, flash cards and the glossary, all from one TOML file a week."""
