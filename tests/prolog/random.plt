% For a longer run, call check_programs(1, 10000).

:- use_module(oracle).

:- begin_tests(random_programs).

test(probabilities_explanations_and_gradients_match_the_worlds) :-
    check_programs(1, 400).

:- end_tests(random_programs).
