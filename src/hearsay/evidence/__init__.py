"""Published fact-checks and trusted statements: reading them, matching them to stories, and the verdicts they give."""
