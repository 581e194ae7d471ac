"""This course's content. syllabus.toml lists its weeks, and each week has a folder."""
