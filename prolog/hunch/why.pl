:- module(hunch_why,
          [ why/1,                      % :Goal
            why/2,                      % :Goal, -Tree
            explanation/3               % :Goal, -Probability, -Tree
          ]).

/** <module> Explanations
*/

:- use_module(inference).
:- use_module(markov, [is_unknown/1]).
:- autoload('markov/inference', [atom_explanation/3]).
:- autoload(proof, [best_proof/4]).
:- autoload(render, [print_explanation/3]).

:- meta_predicate
    why(0),
    why(0, -),
    explanation(0, -, -).

%!  why(:Goal) is semidet.
%
%   Prints the tree of why/2, and draws the pictures that it reads. If no world makes Goal true, says so and fails.

why(Goal) :-
    Goal = _:Body,
    (   explanation(Goal, Probability, Tree)
    ->  print_explanation(Body, Probability, Tree)
    ;   print_message(warning, error(no_proof(Body), _)),
        fail
    ).

%!  why(:Goal, -Tree) is semidet.
%
%   Tree is the most probable proof of Goal in the likeliest world in which Goal holds. Its nodes are:
%
%     - rule(Head, File:Line, Children)
%     - choice(Outcome, Probability, Verdict), where Verdict is `predicted`, or revised(Prediction, ItsProbability)
%     - goal(Goal, Children), for a certain goal, or for a meta-call with the choices that it read
%     - entry(Fact, Probability, read(Seen, ItsProbability), Edits, RunnersUp), for an entry of a ground knowledge base
%
%   For an atom of an unknown predicate, Tree is goal(Atom, Pushes). Each is push(GroundRule, File:Line, Amount), the
%   largest first, and says what that grounding adds to the atom's log odds.

why(Goal, Tree) :-
    is_unknown(Goal),
    !,
    atom_explanation(Goal, _, Tree).
why(Goal, Tree) :-
    proof(Goal, Answer, Tree),
    Goal = _:Answer.

proof(Goal, Answer, Tree) :-
    findall(Instance-Assignment, ( once(assignment(Goal, Assignment, _)), copy_term_nat(Goal, _:Instance) ), [Answer-Best]),
    best_proof(Best, Goal, Answer, Tree).

%!  explanation(:Goal, -Probability:float, -Tree) is semidet.
%
%   As why/2, with the probability of the answer that is explained.

explanation(Goal, Probability, Tree) :-
    is_unknown(Goal),
    !,
    atom_explanation(Goal, Probability, Tree).
explanation(Goal, Probability, Tree) :-
    proof(Goal, Answer, Tree),
    findall(P, once(( prob(Goal, P), copy_term_nat(Goal, _:Instance), Instance =@= Answer )), [Probability]),
    Goal = _:Answer.
