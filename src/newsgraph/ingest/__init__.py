"""From feeds and files to articles, stories, mentions and in-article chains."""
