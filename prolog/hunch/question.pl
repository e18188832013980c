:- module(hunch_question,
          [ question/5,                 % +Purpose, +Goal, +Given, -Question, -Rows
            plain_question/5,           % +Purpose, +Goal, +Given, -Question, -Rows
            refresh/0,
            forget_questions/0,
            release_spent_plans/0,
            declarations_changed/0
          ]).

/** <module> From a goal to its compiled plan, done once for each shape

A question is `question(Plan, Answers, Choices)`. The Nth argument of Answers binds the goal's variables as the plan's
Nth answer does. Choices has the choice behind each layer of the plan, and is there only to `ask`.

Each thread has a cache, a trie with these keys:

  | plan(Purpose, Shape)  | the question |
  | session(Skeleton)     | a session for all shapes with their slots in the same places, so that they share subgoals |
  | needs_rows(Skeleton)  | these goals look at their rows, so each is grounded on its own |

A session's memo has `family(Open)` for a goal with its output open: `seen` once, `ground`, or `closed` if grounding
it so failed. `member(Open, Value)` then has the formula of each value.
*/

:- use_module(core).
:- use_module(context).
:- use_module(ground).
:- use_module(evidence).
:- use_module(analysis, [forget_analysis/0, mentions_rows/1, program_changed/0]).
:- use_module(choice, [readings_expected/0]).
:- use_module(concepts, [has_scene_rules/0]).
:- use_module(control, [pass_signal/1]).
:- use_module(fixed, [fixed_choices/1]).
:- use_module(leaves, [variable_choice/3]).
:- use_module(outputs).
:- use_module(procedures, [forget_translations/0, translation_interrupted/0]).
:- autoload('concepts/exact', [with_scene_rules/4]).
:- autoload('gabl/ctc', [with_all_words/3]).
:- autoload(library(apply), [maplist/3]).
:- autoload(library(lists), [member/2]).
:- autoload(library(pairs), [pairs_keys_values/3]).

%!  declarations_changed is det.
%
%   Makes every thread forget what it has compiled.

declarations_changed :-
    flag(hunch_declarations, Version, Version + 1).

%!  refresh is det.
%
%   Forgets whatever a change to the program has made stale. A query inside another must leave its code alone.

refresh :-
    get_flag(hunch_declarations, Version),
    (   (   nb_current(hunch_declarations, Version),
            \+ program_changed,
            \+ translation_interrupted
        ;   grounding_now
        )
    ->  true
    ;   nb_setval(hunch_declarations, none),
        nb_setval(hunch_scene_rules, none),
        forget_questions,
        forget_translations,
        forget_analysis,
        nb_setval(hunch_declarations, Version)
    ).

grounding_now :-
    nb_current(hunch_context, Context),
    compound(Context).

%!  forget_questions is det.

forget_questions :-
    ( nb_current(hunch_cache, Old) -> true ; Old = none ),
    trie_new(Cache),
    nb_setval(hunch_cache, Cache),              % first, so that an interrupt can't leave a half-destroyed one in use
    nb_setval(hunch_cached_edges, 0),
    (   Old \== none
    ->  forall(trie_gen(Old, session(_), Context), end_session(Context)),
        forall(trie_gen(Old, plan(_, _), question(Plan, _, _)), release(Plan)),
        trie_destroy(Old)
    ;   true
    ).

%!  release_spent_plans is det.
%
%   Frees the plans that can't be used again. No question may be under way.

release_spent_plans :-
    (   nb_current(hunch_cache, Cache)
    ->  findall(Plan, trie_gen(Cache, plan(spent, Plan), _), Plans),
        forall(member(Plan, Plans), ( trie_delete(Cache, plan(spent, Plan), _), release(Plan) ))
    ;   true
    ).

%!  question(+Purpose:oneof([ask, weigh, train, sketch, bound]), +Goal, +Given, -Question, -Rows:list) is det.
%
%   Goal and Given are `Module:Body`, and Rows fill the plan's slots. Call refresh/0 first. The plan lasts until the
%   next call. Except to `ask`, or to `weigh` its answers and no more, Goal must be ground or bind nothing. The last two
%   purposes leave the plan uncompiled, and `sketch` finds out whether Goal can hold.

question(Purpose, Goal, Given, Question, Rows) :-
    ( has_scene_rules -> with_scene_rules(Goal, Given, [], Ruled) ; Ruled = Given ),
    plain_question(Purpose, Goal, Ruled, Question, Rows).

%!  plain_question(+Purpose, +Goal, +Given, -Question, -Rows:list) is det.
%
%   As question/5, without the rules of the goal's scene. The purpose may be `vem`, which is `train` with the choices.
%   Given is then `training`, which leaves out of the evidence all rules that variational EM evaluates.

plain_question(Purpose, Goal, Given, Question, Rows) :-
    nb_getval(hunch_cache, Cache),
    current_program(Program),
    Key = Goal-Given,
    fixed_choices(Fixed),
    (   ( \+ acyclic_term(Key) ; \+ term_attvars(Key, []) ; grounding_now )
    ->  Rows = [],
        nested(reporting_signals(concrete_question(Purpose, Key, Question, _, _)))
    ;   Fixed == none,
        abstract_rows(Program, Key, Shape, Rows),
        Rows \== [],
        (   trie_lookup(Cache, plan(Purpose, Shape), Question)
        ->  true
        ;   reporting_signals(abstract_question(Purpose, Shape, Question))
        )
    ->  true
    ;   Rows = [],
        nb_getval(hunch_cache, Current),        % trying the shape may have made room
        (   ( Serving = Purpose ; Purpose-Serving = weigh-ask ),
            trie_lookup(Current, plan(Serving, Key-Fixed), Question)
        ->  true
        ;   make_room(Roomy),
            reporting_signals(concrete_question(Purpose, Key, Question, Edges, Lasting)),
            remember(Roomy, plan(Purpose, Key-Fixed), Question, Edges, Lasting)
        )
    ).

% Each question inside another holds a session in C++, which Prolog's stack limit knows nothing of.
nested(Goal) :-
    ( nb_current(hunch_nesting, Depth), integer(Depth) -> true ; Depth = 0 ),
    (   Depth < 1000
    ->  Deeper is Depth + 1,
        b_setval(hunch_nesting, Deeper),
        call(Goal),
        b_setval(hunch_nesting, Depth)
    ;   throw(error(resource_error(hunch_nesting(Depth)), _))
    ).

make_room(Cache) :-
    nb_getval(hunch_cache, Current),
    nb_getval(hunch_cached_edges, Edges),
    trie_property(Current, node_count(Nodes)),
    (   Edges + 100 * Nodes > 20_000_000
    ->  forget_questions
    ;   true
    ),
    nb_getval(hunch_cache, Cache).

% A plan that can't be used again is kept under a key that nothing looks up, to be released with the others. A host's
% tensor is lent for one query only.
remember(Cache, plan(Purpose, Key), Question, Edges, Lasting) :-
    (   Lasting == true,
        \+ lends_tensor(Key)
    ->  trie_update(Cache, plan(Purpose, Key), Question)
    ;   arg(1, Question, Plan),
        trie_update(Cache, plan(spent, Plan), Question)
    ),
    count_edges(Edges).

lends_tensor(Term) :-
    compound(Term),
    ( Term = host_tensor(_) ; arg(_, Term, Part), lends_tensor(Part) ).

count_edges(Edges) :-
    nb_getval(hunch_cached_edges, Before),
    Total is Before + Edges,
    nb_setval(hunch_cached_edges, Total).

concrete_question(Purpose, Goal-Given, Question, Edges, Lasting) :-
    (   readings_expected
    ->  with_all_words(Purpose, Goal, concrete_pass(Purpose, Goal-Given, Question, Edges, Lasting))
    ;   concrete_pass(Purpose, Goal-Given, Question, Edges, Lasting)
    ).

concrete_pass(Purpose, Goal-Given, Question, Edges, Lasting) :-
    setup_call_cleanup(new_session(concrete, Context),
                       ( renew_budget(Context),
                         term_variables(Goal, Variables),
                         goal_answers(Context, Goal, Variables, Answers),
                         compile(Purpose, Context, Goal-Given, Answers, Question, Edges),
                         arg(2, Context, Memo),
                         ( trie_lookup(Memo, volatile, _) -> Lasting = false ; Lasting = true )
                       ),
                       end_session(Context)).

compile(Purpose, Context, (Module:_)-Given, Answers0, question(Plan, Table, Choices), Edges) :-
    evidence_formula(Context, Module, Given, Evidence),
    (   Answers0 == [],
        \+ memberchk(Purpose, [ask, weigh])
    ->  Answers = [_-1]
    ;   Answers = Answers0
    ),
    pairs_keys_values(Answers, Bindings, Formulas),
    Table =.. [answers|Bindings],
    arg(1, Context, Grounding),
    (   memberchk(Purpose, [sketch, bound])
    ->  Formulas = [Formula],
        sketch_new(Grounding, Evidence, Formula, Plan, Edges),
        ( Purpose == sketch -> sketch_check(Plan) ; true )
    ;   Purpose == weigh
    ->  plan_factored(Grounding, Evidence, Formulas, Plan, Edges)
    ;   plan_new(Grounding, Evidence, Formulas, Plan, Edges)
    ),
    (   \+ memberchk(Purpose, [ask, vem])
    ->  Choices = []
    ;   plan_variables(Plan, Variables),
        maplist(variable_choice(Context), Variables, Choices)
    ).

evidence_formula(Context, Module, Given, Formula) :-
    arg(2, Context, Memo),
    (   term_attvars(Given, []),
        trie_lookup(Memo, evidence(Module, Given), Known)
    ->  Formula = Known
    ;   ( Given == training -> Use-Goal = training-(user:true) ; Use-Goal = inference-Given ),
        evidence_goal(Module, Use, Evidence),
        (   arg(3, Context, abstract),
            mentions_rows(Evidence)
        ->  throw(hunch_signal(needs_rows))
        ;   Evidence == true
        ->  goal_formula(Context, Goal, Formula)
        ;   goal_formula(Context, Module:(Evidence, Goal), Formula)
        ),
        (   arg(3, Context, abstract)
        ->  trie_insert(Memo, evidence(Module, Given), Formula)
        ;   true
        )
    ).

% Fails if the goal has to be grounded with its real rows. Any error is left to that grounding, which can name them.
abstract_question(Purpose, Shape, Question) :-
    make_room(Cache),
    skeleton(Shape, Skeleton),
    \+ trie_lookup(Cache, needs_rows(Skeleton), _),
    session(Cache, Skeleton, Context),
    Shape = Goal-_,
    catch(( shape_answers(Purpose, Context, Goal, Answers),
            compile(Purpose, Context, Shape, Answers, Question, Edges)
          ),
          Ball,
          true),
    (   var(Ball)
    ->  remember(Cache, plan(Purpose, Shape), Question, Edges, true)
    ;   drop_session(Cache, Skeleton),
        (   Ball == hunch_signal(needs_rows)
        ->  trie_insert(Cache, needs_rows(Skeleton), true)
        ;   pass_signal(Ball)
        ),
        fail
    ).

% The shape with everything that holds no slot left out.
skeleton(Term, Skeleton) :-
    (   \+ compound(Term)
    ->  Skeleton = []
    ;   Term = '$slot'(_)
    ->  Skeleton = Term
    ;   compound_name_arguments(Term, Name, Arguments),
        maplist(skeleton, Arguments, Parts),
        (   member(Part, Parts),
            Part \== []
        ->  compound_name_arguments(Skeleton, Name, Parts)
        ;   Skeleton = []
        )
    ).

session(Cache, Skeleton, Context) :-
    (   trie_lookup(Cache, session(Skeleton), Context),
        \+ is_bloated(Context)
    ->  true
    ;   drop_session(Cache, Skeleton),
        new_session(abstract, Context),
        trie_insert(Cache, session(Skeleton), Context),
        count_edges(100_000)                    % so that the cache holds a limited number of sessions
    ),
    renew_budget(Context).

drop_session(Cache, Skeleton) :-
    (   trie_delete(Cache, session(Skeleton), Context)
    ->  end_session(Context)
    ;   true
    ).

is_bloated(context(Grounding, Memo, _, _, _)) :-
    \+ trie_lookup(Memo, has_family, _),
    trie_property(Memo, node_count(Nodes)),
    grounding_edges(Grounding, Edges),
    Edges + 10 * Nodes > 10_000_000.

% In training, or from its second value on, a goal's output is left open and all its values are grounded together.
shape_answers(Purpose, Context, Goal, Answers) :-
    arg(2, Context, Memo),
    (   open_output(Goal, Open, Output, Value),
        (   trie_lookup(Memo, family(Open), State)
        ->  ( State == seen -> ground_family(Context, Open, Output) ; State == ground )
        ;   memberchk(Purpose, [train, vem])
        ->  ground_family(Context, Open, Output)
        ;   trie_insert(Memo, family(Open), seen),
            fail
        )
    ->  findall([]-Formula, trie_lookup(Memo, member(Open, Value), Formula), Answers)
    ;   renew_budget(Context),
        term_variables(Goal, Variables),
        goal_answers(Context, Goal, Variables, Answers)
    ).

ground_family(Context, Open, Output) :-
    arg(2, Context, Memo),
    trie_replace(Memo, family(Open), closed),
    catch(goal_answers(Context, Open, [Output], Answers),
          Ball,
          ( ( Ball = hunch_signal(too_large(_, _)) -> true ; pass_signal(Ball) ), fail )),
    \+ ( member(Packed-_, Answers), \+ ( Packed = [_], ground(Packed) ) ),
    forall(member([Value]-Formula, Answers), trie_insert(Memo, member(Open, Value), Formula)),
    trie_replace(Memo, family(Open), ground),
    trie_update(Memo, has_family, true).
