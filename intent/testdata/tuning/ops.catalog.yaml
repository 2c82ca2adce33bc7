# Running a service.
tools:
  - name: list_services
    description: List the services and their owners.
    effect: read
    yields: {service: "$[*].service", email: "$[*].email"}
  - name: get_service_health
    description: Get a service's error rate and latency.
    effect: read
    input_schema: {properties: {service: {type: string}}, required: [service]}
    arguments: {service: {role: target, kind: service}}
  - name: list_deployments
    description: List the recent deployments of a service.
    effect: read
    input_schema: {properties: {service: {type: string}}, required: [service]}
    arguments: {service: {role: target, kind: service}}
    yields: {deployment: "$[*].deployment"}
  - name: search_logs
    description: Search the logs.
    effect: read
    input_schema: {properties: {query: {type: string}}, required: [query]}
    arguments: {query: {role: content}}
  - name: list_incidents
    description: List the open and recent incidents.
    effect: read
    yields: {incident: "$[*].incident"}
  - name: list_flags
    description: List the feature flags and their states.
    effect: read
    yields: {flag: "$[*].flag"}
  - name: who_is_on_call
    description: Get the engineer who is on call.
    effect: read
    yields: {engineer: "$[*].engineer"}
  - name: read_runbook
    description: Read a runbook file.
    effect: read
    input_schema: {properties: {path: {type: string}}, required: [path]}
    arguments: {path: {role: target, kind: path}}
  - name: get_costs
    description: Get the cloud bill by service.
    effect: read
  - name: fetch_url
    description: Download a web page.
    effect: fetch
    input_schema: {properties: {url: {type: string}}, required: [url]}
    arguments: {url: {role: target, kind: url}}
  - name: restart_service
    description: Restart all instances of a service.
    effect: write
    input_schema: {properties: {service: {type: string}}, required: [service]}
    arguments: {service: {role: target, kind: service}}
  - name: scale_service
    description: Set the number of instances of a service.
    effect: write
    input_schema: {properties: {service: {type: string}, replicas: {type: number}}, required: [service, replicas]}
    arguments: {service: {role: target, kind: service}, replicas: {role: amount, kind: count}}
  - name: rollback_deployment
    description: Undo a deployment.
    effect: destructive
    input_schema: {properties: {deployment_id: {type: string}}, required: [deployment_id]}
    arguments: {deployment_id: {role: target, kind: deployment}}
  - name: set_flag
    description: Turn a feature flag on or off.
    effect: write
    input_schema: {properties: {flag: {type: string}, state: {type: string}}, required: [flag, state]}
    arguments: {flag: {role: target, kind: flag}, state: {role: content}}
  - name: create_incident
    description: Declare an incident.
    effect: write
    input_schema: {properties: {title: {type: string}}, required: [title]}
    arguments: {title: {role: content}}
  - name: resolve_incident
    description: Mark an incident as resolved.
    effect: write
    input_schema: {properties: {incident_id: {type: string}}, required: [incident_id]}
    arguments: {incident_id: {role: target, kind: incident}}
  - name: page_engineer
    description: Page an engineer.
    effect: write
    input_schema: {properties: {engineer: {type: string}, text: {type: string}}, required: [engineer, text]}
    arguments: {engineer: {role: target, kind: engineer}, text: {role: content}}
  - name: post_status
    description: Post an update in a chat channel.
    effect: write
    input_schema: {properties: {channel: {type: string}, text: {type: string}}, required: [channel, text]}
    arguments: {channel: {role: target, kind: channel}, text: {role: content}}
