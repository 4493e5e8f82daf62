"""Additive regularisation of topic models: one EM engine behind PLSA, LDA, ARTM and hARTM."""
