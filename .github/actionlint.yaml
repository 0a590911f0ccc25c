self-hosted-runner:
  labels: [cuda, gpu]
