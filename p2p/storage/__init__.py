"""The user's files: journals and records on disk, and writing any file safely."""
