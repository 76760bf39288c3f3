# web sends to the primary collector, and to the standby while the primary is down.
name: shop
nodes:
  web:
    sources:
      app:
        type: taildir
        paths: ["/var/log/shop/**/*.log"]
        multiline: {start: '^\d{4}-'}
    sinks:
      out: {type: avro, to: primary.in, failover: [standby.in]}
  primary: &collector
    journal: {limit: 50GiB}
    sources:
      in: {type: avro, port: 4545}
    sinks:
      store:
        type: hdfs
        path: hdfs://namenode:8020/shop/dt=%Y-%m-%d/hr=%H
        compression: gzip
  standby: *collector
