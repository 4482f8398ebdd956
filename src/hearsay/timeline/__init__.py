"""When something happened in a stream of posts, and what was being said."""
