# All that the build and the tests need, for a system without apt: see docs/install.md.
name: highwater
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - cmake >=3.22
  - ninja
  - ccache
  - libboost-devel
  - cli11
  - fmt
  - nlohmann_json
  - libedit
  - yaml
  - librdkafka
  - openssl
  - zlib
  - snappy
  - lz4-c
  - zstd
  - re2
  - mimalloc
  - nodejs >=18
  - catch2 >=3
  - jq
  - parallel
