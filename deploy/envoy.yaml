# Envoy in front of one MCP server, with Remit deciding each call.
# Agents call 127.0.0.1:10000 with their task's token. Only Envoy may reach the server.
static_resources:
  listeners:
    - address: {socket_address: {address: 127.0.0.1, port_value: 10000}}
      per_connection_buffer_limit_bytes: 4194304
      filter_chains:
        - filters:
            - name: envoy.filters.network.http_connection_manager
              typed_config:
                "@type": type.googleapis.com/envoy.extensions.filters.network.http_connection_manager.v3.HttpConnectionManager
                stat_prefix: mcp
                route_config:
                  virtual_hosts:
                    - name: tools
                      domains: ["*"]
                      routes:
                        # An exact path: Remit judges the body, so no other route of the server may be in reach.
                        - match: {path: /mcp}
                          route: {cluster: tools, timeout: 60s}
                          typed_per_filter_config:
                            envoy.filters.http.ext_authz:
                              "@type": type.googleapis.com/envoy.extensions.filters.http.ext_authz.v3.ExtAuthzPerRoute
                              # The `prefix` of this server's catalog, if it has one.
                              check_settings: {context_extensions: {prefix: ""}}
                http_filters:
                  - name: envoy.filters.http.ext_authz
                    typed_config:
                      "@type": type.googleapis.com/envoy.extensions.filters.http.ext_authz.v3.ExtAuthz
                      grpc_service: {envoy_grpc: {cluster_name: remit}, timeout: 5s}
                      failure_mode_allow: false
                      status_on_error: {code: ServiceUnavailable}
                      with_request_body: {max_request_bytes: 4194304, allow_partial_message: false, pack_as_bytes: true}
                  - name: envoy.filters.http.router
                    typed_config:
                      "@type": type.googleapis.com/envoy.extensions.filters.http.router.v3.Router
  clusters:
    - name: remit
      typed_extension_protocol_options:
        envoy.extensions.upstreams.http.v3.HttpProtocolOptions:
          "@type": type.googleapis.com/envoy.extensions.upstreams.http.v3.HttpProtocolOptions
          explicit_http_config: {http2_protocol_options: {}}
      load_assignment:
        cluster_name: remit
        endpoints: [{lb_endpoints: [{endpoint: {address: {socket_address: {address: 127.0.0.1, port_value: 8080}}}}]}]
    - name: tools
      load_assignment:
        cluster_name: tools
        endpoints: [{lb_endpoints: [{endpoint: {address: {socket_address: {address: 127.0.0.1, port_value: 3000}}}}]}]
