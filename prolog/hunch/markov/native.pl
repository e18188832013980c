:- module(hunch_markov_native,
          [ % markov_theory.cpp
            constants_new/1, theory_new/3, theory_domain/3, theory_unknown/4, theory_table/5, theory_literal/4,
            theory_atom/2, theory_plan/5, theory_rule/6,
            % markov_solving.cpp
            solver_new/4, solver_answers/6, solver_pushes/4, theory_clauses/3, theory_atoms/4,
            learner_new/1, learner_add/2, learner_fit/7,
            % markov_database.cpp
            read_world/5, answer_lines/4
          ]).

/** <module> The predicates of Markov logic that are written in C++

They come with the core library. A literal is twice an atom's number, plus one if negated.
*/

:- use_module('../core', []).

:- public show_progress/2.

show_progress(Stage, Share) :-
    Percent is floor(100 * Share),
    format(user_error, '~w: ~d%~n', [Stage, Percent]).
