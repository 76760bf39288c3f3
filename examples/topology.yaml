# Two hops: node1 follows log files and sends them to node2, which stores them in HDFS.
name: weblogs
nodes:
  node1:                                    # the agent of that name
    sources:
      app: {type: taildir, paths: ["/var/log/app/*.log"]}
    sinks:
      out: {type: avro, to: node2.in}       # address and port come from the topology
  node2:
    sources:
      in: {type: avro, port: 12345}
    sinks:
      store:
        type: hdfs
        path: hdfs://namenode:8020/logs/%Y-%m-%d/%H
        roll: {interval: 5m, size: 128MiB}
