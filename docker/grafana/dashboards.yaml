apiVersion: 1
providers:
  - {name: symint, folder: symint, folderUid: symint, type: file, options: {path: /etc/grafana/symint}}
