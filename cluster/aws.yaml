# For Ray's VM launcher: ray up cluster/aws.yaml
# Push the images to your registry and name them below. docs/operations.md says which instance profiles to make.
cluster_name: symint
max_workers: 24
idle_timeout_minutes: 5
auth_mode: token  # the launcher gives every node the token in your ~/.ray

provider:
  type: aws
  region: us-west-2
auth:
  ssh_user: ubuntu

docker:
  image: symint:0.1.0-cpu
  container_name: symint
  run_options: [--ulimit nofile=65536:65536]
  # The machines share only your bucket. `tune` and `learn` keep their output in /data, which outlives the container.
  head_run_options: [--volume symint-data:/data]

# The file holds the token that callers of the service must send.
file_mounts:
  /home/symint/token: ~/.config/symint/token

head_node_type: head
available_node_types:
  head:
    resources: {CPU: 0}  # it only directs
    node_config:
      InstanceType: m6i.xlarge
      IamInstanceProfile: {Name: symint-head}
      # It has Docker, and a driver for CUDA 13, which needs 580 or later. Ray's default image has one for CUDA 11.
      ImageId: &image resolve:ssm:/aws/service/deeplearning/ami/x86_64/base-oss-nvidia-driver-gpu-ubuntu-22.04/latest/ami-id
      BlockDeviceMappings: &disk [{DeviceName: /dev/sda1, Ebs: {VolumeSize: 150}}]
  cpu:
    min_workers: 0
    max_workers: 16
    resources: {}
    node_config: &worker
      InstanceType: m6i.4xlarge  # 4 GiB for each CPU, since a trial's worker grows to 3 GB
      IamInstanceProfile: {Name: symint-worker}  # Ray gives a worker none, and it needs the bucket
      ImageId: *image
      BlockDeviceMappings: *disk
  gpu:
    min_workers: 0
    max_workers: 8
    resources: {}
    docker:
      worker_image: symint:0.1.0-cuda
      worker_run_options: [-e NVIDIA_VISIBLE_DEVICES=all]  # without it, NVIDIA's runtime passes in no GPU
    node_config: {<<: *worker, InstanceType: g6.xlarge}

# For a private registry, log in before the image is pulled. For Amazon's, that is:
#   aws ecr get-login-password --region us-west-2 | docker login --username AWS --password-stdin YOUR_REGISTRY
initialization_commands: []

# The autoscaler on the head calls AWS.
setup_commands: []
head_setup_commands: [pip install --user boto3]

# The first line ends an earlier start in this node's own container, so that `ray up` can be repeated.
head_start_ray_commands:
  - pkill --exact 'raylet|gcs_server' || true
  - RAY_worker_niceness=0 SYMINT_TOKEN=$(cat ~/token) ray start --head --port 6379 --autoscaling-config ~/ray_bootstrap_config.yaml
worker_start_ray_commands:
  - pkill --exact raylet || true
  - RAY_worker_niceness=0 SYMINT_TOKEN=$(cat ~/token) ray start --address "$RAY_HEAD_IP:6379"
