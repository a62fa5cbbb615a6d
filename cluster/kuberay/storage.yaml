# Every pod mounts this at /data, so its storage class must allow that: NFS, EFS, Filestore, CephFS.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: symint-data
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 100Gi}
