# _config.yml lists the pages that are marked as optional.
format: jb-book
root: book/index
parts:
  - caption: Start here
    chapters:
      - file: book/tour
  - caption: The method
    chapters:
      - file: book/01-introduction
      - file: book/02a-formulation
        sections:
          - file: book/02b-main-results
      - file: book/03-related-work
        sections:
          - file: book/03b-stability
  - caption: "Appendix A: the tools"
    chapters:
      - file: book/a1-concentration
      - file: book/a2-rademacher-tools
      - file: book/a3-khinchin-in-full
      - file: book/a4-general-bound
      - file: book/a5-linear-classes
      - file: book/a6-what-can-be-learnt
      - file: book/a7-modern-models
      - file: book/a8-chaining
  - caption: The proofs
    chapters:
      - file: book/04-similarity-bounds
      - file: book/05-guaranteed-classification
      - file: book/06-rademacher-averages
        sections:
          - file: book/06b-comparing-norms
      - file: book/07-conclusion
        sections:
          - file: book/07b-open-problems
  - caption: Beyond the paper
    chapters:
      - file: book/08-solving-it
        sections:
          - file: book/08b-duality
          - file: book/08c-interior-points
          - file: book/08d-paths
      - file: book/09-guarantees
        sections:
          - file: book/09b-pac-bayes
          - file: book/09c-certify
          - file: book/09d-training-rows
          - file: book/09e-fresh-rows
      - file: book/10-real-data
        sections:
          - file: book/10b-failures
          - file: book/10c-many-features
          - file: book/10d-similarity
      - file: book/11-your-own-data
  - caption: Coursework
    chapters:
      - file: handouts/set-1
      - file: handouts/set-2
      - file: handouts/set-3
      - file: handouts/set-4
      - file: handouts/set-5
      - file: handouts/set-6
      - file: book/teaching-guide
  - caption: Reference
    chapters:
      - file: book/errata
      - file: book/paper-to-code
      - file: book/notation
      - file: book/api
        sections:
          - file: reference/a-model-and-a-promise
          - file: reference/the-papers-classifier
          - file: reference/the-two-stages
          - file: reference/similarities-and-their-errors
          - file: reference/norms
          - file: reference/domains
          - file: reference/rademacher-averages
          - file: reference/classes-of-functions
          - file: reference/rademacher-bounds
          - file: reference/related-methods
          - file: reference/tighter-certificates
          - file: reference/comparing-the-certificates
          - file: reference/data
          - file: reference/working-in-a-notebook
      - file: book/performance
      - file: book/data-credits
      - file: book/references
      - file: book/terms
