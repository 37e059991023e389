# Published test histories. The project holds none of their data; see README.md beside this file.

- name: paintcontrol
  file: paintcontrol.csv
  bytes: 13682258
  sha256: 7b2aa489f944177b8d0ac3c461dfa10846fad5465d66e1ffa0ab3c9fd88157b0
  urls:
    - https://raw.githubusercontent.com/mregorova/RETECS/9980ab6035f7a961c56e3b33e202bf2c18d15e6f/DATA/paintcontrol.csv
    - https://raw.githubusercontent.com/rodrigoliimaa/retecs-v2/4fb3814aa5284efc2ce5b75580ad7138c639caed/DATA/paintcontrol.csv
  counts: {rows: 25594, cycles: 352, failing_cycles: 257, tests: 89, failed_rows: 4956}
  credit: ABB Robotics Norway
  licence: MIT
  citation: Spieker, Gotlieb, Marijan and Mossige, ISSTA 2017, doi:10.1145/3092703.3092709

- name: iofrol
  file: iofrol.csv
  bytes: 2482229
  sha256: 70e18e1525445f2b1193a9e2ec793365c13e61e7e44a67ce54d8fa03ea3d7022
  urls:
    - https://raw.githubusercontent.com/mregorova/RETECS/9980ab6035f7a961c56e3b33e202bf2c18d15e6f/DATA/iofrol.csv
    - https://raw.githubusercontent.com/rodrigoliimaa/retecs-v2/4fb3814aa5284efc2ce5b75580ad7138c639caed/DATA/iofrol.csv
  counts: {rows: 32260, cycles: 320, failing_cycles: 271, tests: 1941, failed_rows: 9289}
  credit: ABB Robotics Norway
  licence: MIT
  citation: Spieker, Gotlieb, Marijan and Mossige, ISSTA 2017, doi:10.1145/3092703.3092709

- name: gsdtsr
  file: gsdtsr.csv
  bytes: 1783795203
  sha256: 935dec446a1687cdda91d2488b52b283f0c292a66ddb2679331241343eba0b11
  urls:
    - https://media.githubusercontent.com/media/yourkevin/atcs-data/85bae8b6dd58ef7d49c4c15690ba628a5187d4f7/gsdtsr.csv
  unit: ms
  counts: {rows: 1260618, cycles: 336, failing_cycles: 284, tests: 5555, failed_rows: 3210}
  credit: Google
  licence: see its source
  citation: Elbaum, McLaughlin and Penix, The Google Dataset of Testing Results, 2014

- name: druid
  file: druid.parquet
  bytes: 2306047
  sha256: d34cdbea7ef5e08ad6b7fa669d1efc363192280c6c6d0700e7c267b651b19c35
  urls:
    - https://raw.githubusercontent.com/jacksonpradolima/coleman/6c4a86f2abd876966c557849e5833e82963e5622/examples/alibaba@druid/features-engineered.parquet
  counts: {rows: 308998, cycles: 168, failing_cycles: 71, tests: 2391, failed_rows: 237}
  credit: J. A. Prado Lima and S. R. Vergilio
  licence: MIT
  citation: Prado Lima and Vergilio, IEEE TSE 2020

- name: deeplearning4j
  file: deeplearning4j.csv
  bytes: 532633
  sha256: f2ee1433ca4afa1da0afa97191b476b8211fd018a0f63411601cf873193098e1
  urls:
    - https://raw.githubusercontent.com/jacksonpradolima/tcpci-dataset-utils/362dcd3b34518b0eaf65d5f685b9d8da7fd8d771/data/deeplearning4j@deeplearning4j/features-engineered.csv
  counts: {rows: 10206, cycles: 483, failing_cycles: 323, tests: 117, failed_rows: 549}
  credit: J. A. Prado Lima and S. R. Vergilio
  licence: MIT
  citation: Prado Lima and Vergilio, IEEE TSE 2020

- name: spring-data-redis
  file: spring-data-redis.csv.gz
  bytes: 45996
  sha256: b6849951e7065b0982f4f1881d4427757308199796f967334103e209be9e55e3
  counts: {rows: 7216, cycles: 177, failing_cycles: 114, tests: 248, failed_rows: 476}
  credit: Zhao, Hao and Zhang
  licence: CC BY 4.0
  citation: Zhao, Hao and Zhang, ICSME 2023; derived from yifan-CodeDir/ml-citcp

- name: jsoup
  file: jsoup.csv.gz
  bytes: 28770
  sha256: b68245f3b821ef4f7dddb718c29d90e694e2138821aac678f934e2f75a723ba8
  counts: {rows: 7346, cycles: 378, failing_cycles: 8, tests: 36, failed_rows: 11}
  credit: Zhao, Hao and Zhang
  licence: CC BY 4.0
  citation: Zhao, Hao and Zhang, ICSME 2023; derived from yifan-CodeDir/ml-citcp

- name: spark
  file: spark.csv.gz
  bytes: 8964835
  sha256: eec4b1f1bd2fabcb3cf6f2b4fb84bac4c812d3756566c19786ded66cb689e385
  counts: {rows: 1173040, cycles: 682, failing_cycles: 139, tests: 1720, failed_rows: 1190}
  credit: T. Yamamuro
  licence: Apache-2.0
  citation: derived from maropu/predictive-testing
