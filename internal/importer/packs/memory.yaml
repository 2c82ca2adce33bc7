# The Model Context Protocol project's memory server.
upstream:
  command: [npx, -y, "@modelcontextprotocol/server-memory@2026.8.31"]
  env: [MEMORY_FILE_PATH]
  shared: true # The graph is one file, however many processes serve it.
programs: ["@modelcontextprotocol/server-memory", mcp-server-memory, mcp/memory]
audience: user
arguments:
  names: &entity {role: target, kind: entity}
  entityNames: *entity
  observations[*].entityName: *entity
  observations[*].contents: {role: content}
  deletions[*].entityName: *entity
  deletions[*].observations: {role: content}
drafted: [query]
shared:
  - &entities {entity: {path: "$.entities[*].name", by: [$.name, $.entityType]}}
tools:
  read:
    read_graph: {description: Read all that is remembered., yields: *entities}
    search_nodes: {description: "Find remembered entities by a piece of their name, type or facts.", yields: *entities}
    open_nodes: {description: Read remembered entities by name., yields: *entities}
  write:
    # The server skips a name that exists and does not fail, so the name has no `creates`. Its answer lists only the new ones.
    create_entities:
      description: Remember new people or things, with facts about each. One that exists is left as it is.
      needs: [search_nodes, add_observations, create_relations]
      arguments: {entities: {role: content}}
      yields: *entities
    create_relations:
      description: Remember how two entities relate.
      needs: [create_entities]
      arguments: {relations: {role: content}}
    add_observations:
      description: Remember more facts about entities that exist.
      needs: [search_nodes, create_entities]
  destructive:
    delete_entities: Forget entities, with their facts and relations.
    delete_observations: {description: Forget some facts about entities., needs: [open_nodes]}
    delete_relations:
      description: Forget how two entities relate.
      arguments: {"relations[*].from": *entity, "relations[*].to": *entity, "relations[*].relationType": {role: content}}
service: its memory
phrases:
  open_nodes: read {the names}
  create_entities: add new people or things
  create_relations: add relations between entities
  add_observations: add facts about {the observations[*].entityName}
  delete_entities: delete {the entityNames} and all related facts
  delete_observations: delete facts about {the deletions[*].entityName}
  delete_relations: delete relations from {the relations[*].from} to {the relations[*].to}
