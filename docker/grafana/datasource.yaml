apiVersion: 1
datasources:
  - {name: symint-prometheus, uid: symint-prometheus, type: prometheus, access: proxy, url: "http://prometheus:9090"}
