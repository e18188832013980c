% The words of the IAM handwriting database, in the layout in which it is distributed.

:- use_module(library(hunch)).
:- use_module(library(readutil)).

:- dynamic iam_word/2.

%!  load_iam(+Name:atom, +WordsFile, +PictureFolder, +Options:list) is det.
%
%   Declares the data set Name, with the Options of dataset/3, and a fact `iam_word(Row, Chars)` for each word that
%   WordsFile marks as well segmented. The word a01-000u-00-00 is `a01/a01-000u/a01-000u-00-00.png` in PictureFolder.
%   IAM has a few empty picture files, which are left out with a warning.

load_iam(Name, WordsFile, Folder, Options) :-
    read_file_to_string(WordsFile, Text, [encoding(utf8), bom(true)]),
    split_string(Text, "\n", " \t\r", Lines),
    findall(File-Chars,
            ( nth1(Number, Lines, Line), iam_line(Line, WordsFile:Number, Folder, File, Chars), has_content(File) ),
            Listed),
    list_to_set(Listed, Words),
    pairs_keys(Words, Files),
    ( Files == [] -> existence_error(iam_word, WordsFile) ; dataset(Name, scans(Files, 32, 128), Options) ),
    Row =.. [Name, Index],
    retractall(iam_word(Row, _)),
    forall(nth0(Index, Words, _-Chars), assertz(iam_word(Row, Chars))).

% The fields are the name, the result of segmentation, a grey level, a box, a grammatical tag and the text.
iam_line(Line, Source:Number, Folder, File, Chars) :-
    Line \== "",
    \+ string_concat("#", _, Line),
    normalize_space(string(Plain), Line),
    (   split_string(Plain, " ", "", [Id, Result, _, _, _, _, _, _, First|Rest]),
        memberchk(Result, ["ok", "err", "er"]),
        split_string(Id, "-", "", [Group, Form, _, _])
    ->  Result == "ok",
        format(atom(File), '~w/~w/~w-~w/~w.png', [Folder, Group, Group, Form, Id]),
        atomic_list_concat([First|Rest], ' ', Word),
        atom_chars(Word, Chars)
    ;   throw(error(bad_clause('expected a line of IAM''s words.txt', Line), file(Source, Number, -1, 0)))
    ).

has_content(File) :-
    (   size_file(File, 0)
    ->  print_message(warning, format('~w is empty, and is left out', [File])),
        fail
    ;   true
    ).
