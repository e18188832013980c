:- module(hunch_fit,
          [ check_kb/3,                 % +Severity, +Parts, +KB
            check_word/2                % +Parts, +Word
          ]).

/** <module> Whether a network can read a word at all

A word that it can't read has the probability 0, which is right but is seldom what the user meant.
*/

:- use_module('../core').
:- use_module(index).
:- use_module(lexicons).
:- use_module(reading, [foreign_reading/3]).
:- autoload(library(apply), [maplist/3]).
:- autoload(library(lists), [append/2, member/2]).

:- thread_local
    known_limits/4,                     % Ids, Source, Stamp, Limits
    checked/4.                          % Ids, KB, Severity, Stamp

%!  check_kb(+Severity:oneof([error, warning]), +Parts, +KB) is det.
%
%   Reports the first entry that Parts can't spell. A warning is given once.

check_kb(Severity, Parts, KB) :-
    limits(Parts, Ids, Limits),
    kb_generation(KB, Generation),
    Limits = limits(Labels, Frames, _),
    (   checked(Ids, KB, Severity, Generation-Frames)
    ->  true
    ;   (   kb_parts(KB, Pieces),
            once(( member(part(Piece, _), Pieces), lexicon_misfit(Piece, Labels, Frames, _) )),
            kb_lexicon(KB, Lexicon),            % the parts still hold retracted entries
            lexicon_misfit(Lexicon, Labels, Frames, Entry)
        ->  problem(Limits, Entry, Problem),
            entry_place(KB, Entry, Place),
            KB = _:Name,
            Error = error(misfit(entry(Name), Entry, Problem), Place),
            ( Severity == error -> throw(Error) ; print_message(warning, Error) )
        ;   true
        ),
        retractall(checked(Ids, KB, Severity, _)),
        assertz(checked(Ids, KB, Severity, Generation-Frames))
    ).

%!  check_word(+Parts, +Word:list) is det.

check_word(Parts, Word) :-
    limits(Parts, _, Limits),
    (   problem(Limits, Word, Problem)
    ->  findall(Input, ( member(part(_, Inputs, _), Parts), member(Input, Inputs) ), All),
        ( All = [Shown] -> true ; Shown = All ),
        Parts = [part(Id, _, _)|_],
        once(hunch_choice:declared(Id, _, _, File:Line)),
        throw(error(misfit(label(Shown), Word, Problem), file(File, Line, -1, 0)))
    ;   true
    ).

problem(limits(Labels, Frames, Networks), Word, Problem) :-
    (   member(Symbol, Word),
        \+ memberchk(Symbol, Labels)
    ->  Problem = symbol(Symbol, Networks)
    ;   word_frames(Word, Needed),
        Needed > Frames
    ->  Networks = [Network],
        Problem = frames(Needed, Frames, Network)
    ).

% Counting the frames runs the network, so it is done once for each data set.
limits(Parts, Ids, Limits) :-
    findall(Id, member(part(Id, _, _), Parts), All),
    sort(All, Ids),
    Parts = [part(_, [Input|_], _)|_],
    functor(Input, Source, _),
    current_program(Program),
    get_flag(hunch_declarations, Version),
    (   known_limits(Ids, Source, Version, Known)
    ->  Limits = Known
    ;   foreign_reading(Parts, open, Reading),
        Reading = reading(Calls, _),
        maplist(labels_and_network, Calls, Alphabets, Users),
        append(Alphabets, Symbols),
        maplist(sort, [Symbols, Users], [Labels, Networks]),
        ( Calls = [part(head(_, _, ctc, _), _, _)] -> reading_frames(Program, Reading, Frames) ; Frames = 0xffffffff ),
        Limits = limits(Labels, Frames, Networks),
        retractall(known_limits(Ids, Source, _, _)),
        assertz(known_limits(Ids, Source, Version, Limits))
    ).

labels_and_network(part(head(Network, _, _, _), _, Table), Labels, Network) :-
    Table =.. [_|Labels].
