:- module(hunch_concepts_examples,
          [ training_rules/1,           % -Rules
            add_scene_example/4,        % +Program, +Rules, +Goal, +Set
            keep_weights/1              % +Rules
          ]).

/** <module> What train/3 needs for variational EM

Rules is `vem(Compiled, Handle)`.
*/

:- use_module('../question', [plain_question/5, refresh/0]).
:- use_module(compile).
:- use_module(scene).
:- autoload('../neural', [examples_add_scene/4]).

%!  training_rules(-Rules) is det.

training_rules(vem(Compiled, Handle)) :-
    refresh,
    compiled_rules(training, Compiled),
    new_rule_set(Compiled, Handle).

%!  add_scene_example(+Program, +Rules, +Goal, +Set) is semidet.
%
%   Fails if no labelling makes Goal true.

add_scene_example(Program, vem(Compiled, _), Goal, Set) :-
    plain_question(vem, Goal, training, Question, Rows),
    goal_scene(Compiled, Goal, Question, Rows, Atoms, Tuples),
    scene_groundings(Compiled, Tuples, Groundings),
    arg(1, Question, Plan),
    examples_add_scene(Program, Set, Plan, scene(Atoms, Groundings)).

%!  keep_weights(+Rules) is det.

keep_weights(vem(Compiled, Handle)) :-
    store_learned(Compiled, Handle).
