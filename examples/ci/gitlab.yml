# For .gitlab-ci.yml, with history.sh in ci/. The image needs git, pytest and retecs.
# Add a pipeline schedule for the nightly full run. RETECS_TOKEN is a protected, masked variable
# with an access token that has the scope write_repository.
test:
  stage: test
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
      variables: {BUDGET: 50%, BASE: $CI_MERGE_REQUEST_DIFF_BASE_SHA}
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
      variables: {BUDGET: 100%, BASE: $CI_COMMIT_BEFORE_SHA}
  script:
    - |
      sh ci/history.sh get || echo "The history could not be read, so every test runs."
      # Without the change, a budget could drop the change's own tests.
      if git fetch --quiet --depth 1 origin "$BASE"; then git diff --name-status "$BASE" HEAD; else BUDGET=100%; fi > changed.txt
      # If pytest cannot list its tests, order.txt is empty. pytest then runs as usual, and reports why.
      if pytest --collect-only --verbosity=-1 > tests.txt; then
        retecs order --history .retecs/history.csv --tests tests.txt --changed changed.txt \
          --budget "$BUDGET" --format pytest
      fi > order.txt
      pytest @order.txt --junitxml=report.xml
  artifacts: {when: always, paths: [report.xml, changed.txt]}

record:
  stage: deploy
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
      when: always
  variables:
    RETECS_REMOTE: https://retecs:$RETECS_TOKEN@$CI_SERVER_FQDN/$CI_PROJECT_PATH.git
  script:
    - sh ci/history.sh add report.xml --cycle "$CI_PIPELINE_IID" --changed changed.txt
