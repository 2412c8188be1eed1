# Neo4j Community for `newsgraph neo4j sync`, reachable from this machine only.
#
#   export NEO4J_URI=bolt://127.0.0.1:7687 NEO4J_PASSWORD=$(openssl rand -hex 12)   # keep the password
#   docker compose -f deploy/compose.yaml up --wait
#   newsgraph neo4j sync --articles
name: newsgraph
services:
  neo4j:
    image: neo4j:5.26-community
    restart: unless-stopped
    ports:
      - "127.0.0.1:7474:7474"
      - "127.0.0.1:7687:7687"
    environment:
      NEO4J_AUTH: "neo4j/${NEO4J_PASSWORD:?choose a password of 8 or more characters}"
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_server_memory_heap_max__size: 2g
      NEO4J_server_memory_pagecache_size: 512m
    volumes:
      - data:/data
    healthcheck:
      test: ["CMD", "wget", "--quiet", "--spider", "http://127.0.0.1:7474"]
      interval: 5s
      retries: 40
volumes:
  data:
