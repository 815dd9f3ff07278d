title: Guaranteed Classification by Similarity Learning
author: the simbook authors
copyright: "2026"
only_build_toc_files: true
exclude_patterns: [".*", "*.egg-info", "**.ipynb_checkpoints", _build, build, dist, simbook, tests, tools]

execute:
  execute_notebooks: "off"  # the site shows stored outputs, and nbval checks them

parse:
  myst_enable_extensions: [dollarmath]

repository:
  url: ""  # filled from the git remote; see book/_ext/repository.py

html:
  favicon: book/_static/favicon.svg
  extra_footer: Text under CC BY 4.0, code under the MIT licence.

sphinx:
  extra_extensions:
    - sphinx.ext.autodoc
    - sphinx.ext.napoleon
    - sphinx.ext.viewcode
    - sphinx-mathjax-offline
  local_extensions:
    anchors: book/_ext
    api_links: book/_ext
    cells: book/_ext
    navigation: book/_ext
    offers: book/_ext
    offline: book/_ext
    repository: book/_ext
  config:
    language: en
    optional_pages:
      - book/03b-stability
      - book/07b-open-problems
      - book/08c-interior-points
      - book/09b-pac-bayes
      - book/a3-khinchin-in-full
      - book/a8-chaining
    templates_path: [book/_templates]
    html_additional_pages: {search: search.html}
    html_static_path: [book/_static]
    html_css_files: [fonts.css, book.css, code.css, narrow.css, print.css]
    html_js_files: [fit.js]
    myst_heading_anchors: 4
    mathjax3_config:
      options: {menuOptions: {settings: {inTabOrder: false}}}  # Tab skips the formulas
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    autodoc_member_order: bysource
    autodoc_typehints: none
    autodoc_preserve_defaults: true  # show a long default by its name
    autodoc_default_options:
      exclude-members: set_fit_request, set_score_request  # added by scikit-learn
    # Types in docstrings are prose, such as "array of shape (m, d)", and not links.
    napoleon_custom_sections: [[Attributes, params_style]]
    napoleon_use_param: false
    napoleon_use_rtype: false
    # Other projects' manuals are out of reach of an offline build.
    nitpick_ignore_regex:
      - ["py:.*", '(cvxpy|matplotlib|numpy|pandas|scipy|sklearn)\..*']
      - ["py:mod", 'simbook\..*']  # the reference is by topic, and not by module
