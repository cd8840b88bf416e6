template:
  bootstrap: 5

reference:
  - title: Models
    contents:
      - gp_fit
      - gp_auto
      - gp_control
      - saas_fit
      - gp_ensemble
      - hyperparameters
      - predict.gpcv_model
      - simulate.gpcv_model
  - title: Cross-validation
    contents:
      - cross_validate
      - cv_holdout
      - cv_results
      - loo_cv
      - cv_covariance
      - gen_loo_cv_folds
      - as_cv_folds
      - batch_cross_validation
  - title: Diagnostics
    contents:
      - cv_metrics
      - calibration_curve
      - cv_diagnose
      - cv_improve
      - cv_suspects
      - cv_calibrate
      - learning_curve
      - cv_compare
  - title: Decisions
    contents: [cv_importance, plot_effects, cv_ranking, gp_suggest, gp_best]
  - title: Plots and reports
    contents: [plot_parity, plot_map, plot_learning_curve, cv_report]
  - title: Other models and packages
    contents: [cv_learner, as_cv_results, gpcv-methods, gpcv-tidiers, gpcv-loo, gp_reg,
      gpcv-uncertainty, mlr_learners_regr.gpcv]

articles:
  - title: Manual
    navbar: ~
    contents: [gpcv, diagnostics, repairing, choosing-folds, other-tools, methods]
