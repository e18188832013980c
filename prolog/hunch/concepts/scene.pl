:- module(hunch_concepts_scene,
          [ goal_scene/6,               % +Compiled, +Goal, +Question, +Rows, -Atoms, -Tuples
            scene_groundings/3,         % +Compiled, +Tuples, -Groundings
            within/2                    % +Tuples, ?Scopes
          ]).

/** <module> The inputs that a goal is about

A scene is `tuples(Inputs, Longer)`: single inputs, and the lists of several that a network reads together. It starts
from the goal's neural calls, and grows along the program's links. A rule applies wherever each of its atoms is about a
tuple of the scene.
*/

:- use_module('../core').
:- use_module('../fixed', [fixed_choices/1, fixed_outcome/3]).
:- use_module(atoms).
:- autoload(library(apply), [maplist/2, maplist/3]).
:- autoload(library(assoc), [gen_assoc/3, get_assoc/3]).
:- autoload(library(lists), [append/2, append/3, member/2, nth0/3]).
:- autoload(library(ordsets), [ord_subtract/3, ord_union/3]).

%!  goal_scene(+Compiled:dict, +Goal, +Question, +Rows:list, -Atoms:list, -Tuples) is det.
%
%   Atoms has `atom(Family, Column, Inputs, Place)`. Place is a layer of the question's plan, `none` for an atom that
%   the goal only mentions, or fixed(Outcome) under what_if/2.

goal_scene(Compiled, Module:Goal, question(_, _, Shaped), Rows, Atoms, Tuples) :-
    compiled{choices: Known, links: Links} :< Compiled,
    layer_atoms(Shaped, 0, Known, Read0),
    filled(Rows, Read0, Read),
    findall(Atom, ( mentioned(Module, Goal, Known, Atom), Atom = atom(F, C, I, _), \+ memberchk(atom(F, C, I, _), Read) ),
            Mentioned),
    append(Read, Mentioned, Asked),
    ( Asked == [] -> findall([Row], member(Row, Rows), Seeds) ; maplist(arg(3), Asked, Seeds) ),
    linked(Seeds, Links, tuples([], []), Tuples),
    (   fixed_choices(none)
    ->  Atoms = Asked
    ;   findall(Atom, fixed_atom(Known, Tuples, Atom), Atoms, Asked)
    ).

layer_atoms([], _, _, []).
layer_atoms([choice(_, Id, Inputs, _)|Choices], Layer, Known, Atoms) :-
    (   get_assoc(Id, Known, Family-Column)
    ->  Atoms = [atom(Family, Column, Inputs, Layer)|Rest]
    ;   Atoms = Rest
    ),
    Next is Layer + 1,
    layer_atoms(Choices, Next, Known, Rest).

% A goal such as animal(img(1), _) holds in every world, so its circuit reads nothing.
mentioned(Module, Formula, Known, atom(Family, Column, Inputs, none)) :-
    formula_goal(Formula, Qualified),
    strip_module(Module:Qualified, Home, Goal),
    (   Goal \== Qualified
    ->  mentioned(Home, Goal, Known, atom(Family, Column, Inputs, none))
    ;   neural_goal(Home:Goal, atom(_, Id, Inputs, _)),
        ground(Inputs),
        get_assoc(Id, Known, Family-Column)
    ).

fixed_atom(Known, Tuples, atom(Family, Column, Inputs, fixed(Outcome))) :-
    gen_assoc(Id, Known, Family-Column),
    once(hunch_choice:declared(Id, Inputs, _, _)),
    within(Tuples, [Inputs]),
    fixed_outcome(Id, Inputs, Index),
    Outcome is Index - 1.

linked([], _, Tuples, Tuples) :- !.
linked(Found, Links, tuples(Inputs0, Longer0), Tuples) :-
    append(Found, Repeated),
    sort(Repeated, Met),
    ord_subtract(Met, Inputs0, New),
    ord_union(Inputs0, New, Inputs),
    findall(Tuple, ( member(Tuple, Found), Tuple = [_, _|_] ), All, Longer0),
    sort(All, Longer),
    findall(Tuple,
            ( member(Tuple-Goal, Links), member(Input, New), member(Input, Tuple),
              catch(Goal, error(instantiation_error, _), fail),     % a test, which can't list the other inputs
              ground(Tuple)
            ),
            Further),
    linked(Further, Links, tuples(Inputs, Longer), Tuples).

%!  scene_groundings(+Compiled:dict, +Tuples, -Groundings:list(pair)) is det.
%
%   Groundings has `Group-Inputs`.

scene_groundings(Compiled, Tuples, Groundings) :-
    get_dict(groups, Compiled, Groups),
    findall(Number-Inputs,
            ( nth0(Number, Groups, group(template(Inputs, Scopes, Guards, _), _)),
              within(Tuples, Scopes),
              \+ \+ maplist(call, Guards)
            ),
            Groundings).

%!  within(+Tuples, ?Scopes:list(list)) is nondet.

within(tuples(Inputs, Longer), Scopes) :-
    maplist(longer_scope(Longer), Scopes),
    maplist(single_scope(Inputs), Scopes).

longer_scope(Longer, Scope) :-
    ( Scope = [_] -> true ; member(Scope, Longer) ).

single_scope(Inputs, Scope) :-
    ( Scope = [Input], var(Input) -> member(Input, Inputs) ; true ).
