:- module(hunch_why,
          [ why/1,                      % :Goal
            why/2,                      % :Goal, -Tree
            why_not/1,                  % :Goal
            why_not/2,                  % :Goal, -Changes
            what_if/2,                  % +Fixed, :Goal
            save_explanation/2,         % :Goal, +File
            explanation/3               % :Goal, -Probability, -Tree
          ]).

/** <module> Explanations
*/

:- use_module(inference).
:- use_module(markov, [is_unknown/1]).
:- use_module(concepts, [may_have_concept_rules/0]).
:- autoload('concepts/evidence', [is_weighed/1, leading_evidence/2, weighed_explanation/3]).
:- autoload('markov/inference', [atom_explanation/3]).
:- autoload(proof, [best_proof/4]).
:- autoload(render, [print_changes/2, print_explanation/3]).
:- autoload('explain/changes', [smallest_change/2]).
:- autoload('explain/html', [page_path/2, save_page/2]).
:- autoload('explain/intervention', [intervene/2]).
:- autoload('explain/page', [explanation_page/2]).

:- meta_predicate
    why(0),
    why(0, -),
    why_not(0),
    why_not(0, -),
    what_if(+, 0),
    save_explanation(0, +),
    explanation(0, -, -).

%!  why(:Goal) is semidet.
%
%   Prints the tree of why/2 and the rules that it uses, and draws the pictures that it reads. If no world makes Goal
%   true, says so and fails.

why(Goal) :-
    Goal = _:Body,
    (   explanation(Goal, Probability, Tree)
    ->  print_explanation(Body, Probability, Tree)
    ;   no_proof(Body)
    ).

no_proof(Goal) :-
    print_message(warning, error(no_proof(Goal), _)),
    fail.

%!  why(:Goal, -Tree) is semidet.
%
%   Tree is the most probable proof of Goal in the likeliest world in which Goal holds. Its nodes are:
%
%     - rule(Head, File:Line, Children)
%     - choice(Outcome, Probability, Verdict), where Verdict is `predicted`, revised(Prediction, ItsProbability), or
%       `fixed` under what_if/2
%     - goal(Goal, Children), for a certain goal, or for a meta-call with the choices that it read
%     - entry(Fact, Probability, read(Seen, ItsProbability), Edits, RunnersUp), for an entry of a ground knowledge base
%
%   For an atom of an unknown predicate, Tree is goal(Atom, Pushes). Each is push(GroundRule, File:Line, Amount), the
%   largest first, and says what that grounding adds to the atom's log odds.
%
%   For one prediction under rules over concepts, or a class that they define, Tree is corrected(Atom, Probability,
%   Verdict, Evidence). Evidence has evidence(GroundRule, File:Line, Score, Truth, Amount, Atoms), the best Score first.

why(Goal, Tree) :-
    may_have_concept_rules,
    is_weighed(Goal),
    !,
    weighed_explanation(Goal, _, Tree).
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
    may_have_concept_rules,
    is_weighed(Goal),
    !,
    weighed_explanation(Goal, Probability, Whole),
    leading_evidence(Whole, Tree).
explanation(Goal, Probability, Tree) :-
    is_unknown(Goal),
    !,
    atom_explanation(Goal, Probability, Tree).
explanation(Goal, Probability, Tree) :-
    proof(Goal, Answer, Tree),
    findall(P, once(( prob(Goal, P), copy_term_nat(Goal, _:Instance), Instance =@= Answer )), [Probability]),
    Goal = _:Answer.

%!  why_not(:Goal) is semidet.
%
%   Prints the changes of why_not/2. If no world makes Goal true, says so and fails.

why_not(Goal) :-
    Goal = _:Body,
    (   why_not(Goal, Changes)
    ->  print_changes(Body, Changes)
    ;   no_proof(Body)
    ).

%!  why_not(:Goal, -Changes:list) is semidet.
%
%   Changes is the smallest change to what a plain call sees that makes Goal and the evidence true. It changes the
%   fewest choices, and is the likeliest of those that do. Each is change(Prediction, ItsProbability, Outcome,
%   Probability), and the list is empty if Goal holds already.

why_not(Goal, Changes) :-
    smallest_change(Goal, Found),
    Changes = Found.

%!  what_if(+Fixed, :Goal) is nondet.
%
%   Calls Goal with some choices fixed. Fixed is an outcome as abduce/3 writes it, such as `digit(img(7), 3)` or
%   `\+ rain`, a change from why_not/2, or a list of these. Plain calls, prob/2 and its kin all see the fixed outcomes
%   as certain, and other choices as they were.

what_if(Fixed, Goal) :-
    intervene(Fixed, Goal).

%!  save_explanation(:Goal, +File) is det.
%
%   Writes one self-contained HTML page: the inputs of Goal, the distribution of each label, what logic revised, the
%   proof, its rules and the alternatives. The file is replaced atomically. It is an error if no world makes Goal true.

save_explanation(Goal, File) :-
    page_path(File, Path),
    explanation_page(Goal, Page),
    save_page(Path, Page).
